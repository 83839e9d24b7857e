"""Each statistic straight from its definition, in Fractions."""
