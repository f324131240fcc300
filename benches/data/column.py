"""The sum of one column of the CSV file that is named."""

import csv
import sys
from decimal import Decimal

with open(sys.argv[1], newline="") as file:
    print(sum(Decimal(row["amount"]) for row in csv.DictReader(file)))
