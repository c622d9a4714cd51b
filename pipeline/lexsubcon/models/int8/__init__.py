"""Models in int8 on the CPU: prepared once with torch, and then run by ONNX Runtime alone."""
