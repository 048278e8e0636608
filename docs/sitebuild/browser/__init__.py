"""The Python that runs in the reader's browser, behind `assets/worker.js`. It needs nothing of the build's."""
