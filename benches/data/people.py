"""Parses the JSON file that is named second, and walks it."""

import json
import sys

with open(sys.argv[2]) as file:
    print(sum(p["id"] + len(p["tags"]) + p["home"]["zip"] for p in json.load(file)))
