# The one-pass model alone. A feature that is added to it runs as in the default.
extends: default
features: [one_pass]
candidates: {count: 40}
