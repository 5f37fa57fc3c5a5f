"""Pictures, drawn from tables and fitted maps. Each takes and returns a matplotlib `ax`."""

from geosom_gis.plots.charts import moran, quotients
from geosom_gis.plots.lattice import u_matrix
from geosom_gis.plots.maps import choropleth

__all__ = ["choropleth", "moran", "quotients", "u_matrix"]
