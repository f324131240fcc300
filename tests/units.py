"""Writes units.tsv from GNU units, and dates.tsv from Python's datetime."""

import calendar
import random
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

# Ours, or ours=theirs, by the base unit in which each is given.
UNITS = {
    "m": "m inch ft yd mi nmi=nauticalmile au ly=lightyear pc=648000*au/pi km µm=micron Qm=1e30m qm=1e-30m dam=10m",
    "m^2": "ha=hectare acre=intacre",
    "m^3": "L mL gal qt pint cup floz tbsp tsp uk_gal=brgallon uk_pint=brpint",
    "kg": "g t=tonne oz lb stone electron_mass=m_e proton_mass=m_p",
    "s": "s min h=hr day week month=julianyear/12 year=julianyear",
    "s^-1": "Hz Bq",
    "radian": "rad=radian deg=degree rev=revolution",
    "radian/s": "rpm",
    "sr": "sr",
    "m/s": "mph knot speed_of_light=c",
    "m/s^2": "standard_gravity=gravity",
    "kg*m/s^2": "N lbf",
    "kg/(m*s^2)": "Pa bar atm mmHg psi",
    "kg*m^2/s^2": "J eV cal=cal_th kcal=kcal_th Wh=watt*hr BTU=btu_IT",
    "kg*m^2/s": "planck=h hbar",
    "kg*m^2/s^3": "W hp",
    "A": "A",
    "A*s": "C Ah=amp*hr elementary_charge=e",
    "kg*m^2/(A*s^3)": "V",
    "kg*m^2/(A^2*s^3)": "Ω=ohm",
    "A^2*s^3/(kg*m^2)": "S",
    "A^2*s^4/(kg*m^2)": "F",
    "kg*m^2/(A^2*s^2)": "H",
    "kg*m^2/(A*s^2)": "Wb",
    "kg/(A*s^2)": "T",
    "m^2/s^2": "Gy Sv",
    "K": "K °C=tempC(1) °F=tempF(1) Δ°C=degC Δ°F=degF",
    "mol": "mol",
    "mol/s": "kat",
    "mol^-1": "avogadro",
    "cd": "cd lm=lumen/sr",
    "cd/m^2": "lx=lux/sr",
    "bit": "bit B=byte kB=kilobyte GiB=gibibyte Eibit=exbibit",
    "bit/s": "bps",
    "J/K": "boltzmann",
    "J/(mol*K)": "gas_constant=R",
    "m^3/(kg*s^2)": "gravitational_constant=G",
    "F/m": "vacuum_permittivity=epsilon0",
    "N/A^2": "vacuum_permeability=mu0",
}

folder = Path(__file__).parent
with open(folder / "units.tsv", "w") as out:
    for base, names in UNITS.items():
        for name in names.split():
            ours, _, theirs = name.partition("=")
            command = ["units", "--terse", "--digits", "15", theirs or ours, base]
            size = subprocess.check_output(command, text=True).strip()
            print(ours, base, size, sep="\t", file=out)

random.seed(1)
with open(folder / "dates.tsv", "w") as out:
    for _ in range(100):
        year, month = random.randrange(1600, 2400), random.randrange(1, 13)
        last = calendar.monthrange(year, month)[1]
        start = datetime(year, month, random.choice([1, 15, last]), random.randrange(24), 30, tzinfo=UTC)
        minutes, months = random.randrange(-(10**8), 10**8), random.randrange(-50, 50)
        year, month = divmod(12 * year + month - 1 + months, 12)
        day = min(start.day, calendar.monthrange(year, month + 1)[1])
        moments = [start, start + timedelta(minutes=minutes), start.replace(year, month + 1, day)]
        texts = [f"{moment:%Y-%m-%d %H:%M}" for moment in moments]
        print(f"{start:%B %d, %Y %I:%M %p}", minutes, months, f"{start:%A}", *texts, sep="\t", file=out)
