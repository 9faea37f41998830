"""Any skeleton and its motion, brought onto ours."""
