// Runs before the first paint, so that a chosen theme never flashes.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";

// A picture that a shop no longer serves gives way to the placeholder behind it.
addEventListener("error", (event) => event.target.matches?.(".picture img") && event.target.remove(), true);
