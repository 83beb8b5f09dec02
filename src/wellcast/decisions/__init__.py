"""From forecasts to what a director asks: which wells will fail, when, and how sure that is."""
