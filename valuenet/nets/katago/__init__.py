"""KataGo's networks: their layers, their input planes and their files."""
