"""Real data that installs with libpysal."""

from importlib.metadata import distribution

import geopandas as gpd

_COLUMNS = ["AreaKey", "TotPop90", "PctRural", "PctBach", "PctEld", "PctFB", "PctPov", "PctBlack"]


def georgia() -> gpd.GeoDataFrame:
    """Load Georgia's 159 counties in the US census of 1990, in UTM zone 16N.

    The columns are the FIPS code (`AreaKey`), the population (`TotPop90`), and the percentages of
    people who are rural, hold a bachelor's degree, are elderly, foreign-born, poor and Black. The
    data is from Fotheringham, Brunsdon and Charlton, *Geographically Weighted Regression* (2002),
    as bundled with libpysal.

    Examples
    --------
    >>> georgia().shape
    (159, 9)
    """
    path = distribution("libpysal").locate_file("libpysal/examples/georgia/G_utm.shp")
    return gpd.read_file(str(path))[[*_COLUMNS, "geometry"]].set_crs("EPSG:26916")
