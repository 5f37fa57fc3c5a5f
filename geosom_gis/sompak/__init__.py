"""SOM_PAK 3.1's files and programs, with its own results. Maps are this package's `SOM`."""

from geosom_gis.sompak.data import Data
from geosom_gis.sompak.files import read_cod, read_dat, write_cod, write_dat, write_vis
from geosom_gis.sompak.reports import calibrate, u_matrix
from geosom_gis.sompak.starts import linear_init, random_init
from geosom_gis.sompak.training import Trials, train, vfind

__all__ = [
    "Data",
    "Trials",
    "calibrate",
    "linear_init",
    "random_init",
    "read_cod",
    "read_dat",
    "train",
    "u_matrix",
    "vfind",
    "write_cod",
    "write_dat",
    "write_vis",
]
