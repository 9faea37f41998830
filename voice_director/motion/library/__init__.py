"""Which clip plays each verb, and in what manner."""
