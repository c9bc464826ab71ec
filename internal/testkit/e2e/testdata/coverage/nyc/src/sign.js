exports.sign = function (n) {
  return n < 0 ? -1 : 1;
};
