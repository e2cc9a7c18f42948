"""Where things go, with no pixels: places -> stage -> steps -> routes -> arrows -> panels."""
