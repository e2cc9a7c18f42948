"""Where things go, with no pixels: places -> stage -> routes -> arrows -> panels."""
