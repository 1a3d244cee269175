"""`valuenet gpu-check`: does a GPU agree with the CPU, and how well is it kept busy?"""
