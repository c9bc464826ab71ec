const assert = require("assert");
it("works", () => {
  assert.equal(require("..").greet("you"), "hello you");
  assert.equal(require("../src/billing/international/ratesOfCurrencyConversion").rate("EUR"), 1);
  assert.equal(require("../src/names").name(0), "many");
  assert.equal(require("../src/sign").sign(2), 1);
});
