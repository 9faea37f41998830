"""A set as columns 10 cm square, each with the surfaces in it: where a body fits, and the ways between.

It is worked out a tile at a time, as tiles are needed, so the cost follows what is played in and not what is built.
"""
