exports.greet = function (name) {
  if (!name) {
    return "hello";
  }
  return "hello " + name;
};
