exports.rate = function (code) {
  if (code === "EUR") {
    return 1;
  }
  // Anything else is unknown.
  throw new Error(code);
};
