"""Reads what is in the tubes, with a small network: crops -> network -> survey -> grid -> fillings."""
