"""A run as one HTML page. Its markup, style and scripts are in resources/report/."""
