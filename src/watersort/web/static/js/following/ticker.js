// A worker's timer keeps its pace while the page is behind the game, where the page's own would slow to 1 Hz.

setInterval(() => postMessage(null), 25);
