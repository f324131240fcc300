"""Writes units.tsv from GNU units, and dates.tsv and zones.tsv from Python's datetime and zoneinfo."""

import calendar
import random
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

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

TRADES = {
    "m": "in thou Å=angstrom printer_point=computerpoint hand fathom=6ft rod chain furlong=660ft"
    " 100km bohr_radius=bohrradius",
    "m^-1": "rydberg_constant=Rinfinity",
    "m^2": "barn cmil=circularmil kcmil=1000circularmil",
    "m^3": "cc gill metric_cup=metriccup uk_floz=brfloz uk_qt=brquart oil_barrel=barrel beer_barrel=usbeerbarrel"
    " bushel peck cord board_foot=boardfoot",
    "kg": "grain dram carat ozt=troyounce slug short_ton=shortton long_ton=longton amu Da=dalton neutron_mass=m_n",
    "s": "fortnight decade=10julianyear century=100julianyear",
    "s^-1": "bpm=1/min Ci=curie",
    "radian": "arcmin arcsec gon",
    "1": "ppm ppb",
    "m/s": "kph fpm",
    "m^3/s": "gpm gph=gal/hr gpd=gal/day MGD=mgd lpm cfm cfs",
    "m^-2": "mpg uk_mpg=mile/brgallon kmpl=km/L",
    "N": "gf=gram*force kgf tf=tonne*force kip ozf=ounce*force dyn pdl=poundal",
    "N/m": "plf=lbf/ft klf=kip/ft",
    "Pa": "ksi psf=lbf/ft^2 ksf=kip/ft^2 Torr=torr inHg cmHg=cm*Hg mH2O=m*water mmH2O=mm*water inH2O ftH2O=ft*water",
    "Pa*s": "poise cP=centipoise",
    "m^2/s": "St=stokes cSt=centistokes",
    "J": "erg kBtu=kilobtu MMBtu=megabtu us_therm=UStherm ec_therm=ECtherm toe=tonoil ton_TNT=ton*tnt",
    "W": "VA var=VA metric_hp=metrichorsepower ton_refrigeration=tonrefrigeration dBW=dBW(1) dBm=dBm(1)",
    "T": "gauss",
    "Wb": "Mx=maxwell",
    "A/m": "Oe=oersted",
    "K": "°R=degR",
    "mol/m^3": "M=mol/L µM=micromol/L",
    "Sv": "rem",
    "C/kg": "roentgen",
    "C/mol": "faraday_constant=faraday/mol",
    "W/(m^2*K^4)": "stefan_boltzmann=stefanboltzmann",
    "cd/m^2": "fc=footcandle/sr nit",
    "bit": "nibble",
    "bit/s": "Bps=byte/s",
}

folder = Path(__file__).parent
with open(folder / "units.tsv", "w") as out:
    for base, names in [*UNITS.items(), *TRADES.items()]:
        for name in names.split():
            ours, _, theirs = name.partition("=")
            command = ["units", "--terse", "--digits", "15", theirs or ours, base]
            size = subprocess.check_output(command, text=True).strip()
            print(ours, "rad" if base == "1" else base, size, sep="\t", file=out)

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

# Noon on the day before each change of the clocks, and what comes of it in the zone's own time.
ZONES = "Europe/Paris America/New_York Australia/Lord_Howe America/Santiago Asia/Tehran Africa/Casablanca Europe/Dublin"
with open(folder / "zones.tsv", "w") as out:
    for name in ZONES.split():
        zone = ZoneInfo(name)
        for day in range(730):
            noon = datetime(2020, 1, 1, 12, tzinfo=zone) + timedelta(days=day)
            after = noon + timedelta(days=1)
            if noon.utcoffset() != after.utcoffset():
                later = (noon.astimezone(UTC) + timedelta(hours=24)).astimezone(zone)
                moments = [noon, after, later, later.astimezone(ZoneInfo("Asia/Kathmandu"))]
                texts = [f"{moment:%Y-%m-%d %H:%M} {moment.tzinfo}" for moment in moments]
                print(*texts, int(noon.timestamp()), sep="\t", file=out)
