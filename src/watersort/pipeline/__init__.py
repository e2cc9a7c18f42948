"""One input to one result. The library, the command, folders and the page all call this."""
