<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Mocha Tests" time="2.1" tests="3" failures="0" skipped="1">
  <testsuite name="Root Suite" timestamp="2026-01-05T10:00:00" tests="0" file="cypress/e2e/cart.cy.js" time="0.000" failures="0">
  </testsuite>
  <testsuite name="cart" timestamp="2026-01-05T10:00:00" tests="3" time="2.1" failures="0">
    <testcase name="cart adds an item" time="0.8" classname="adds an item">
    </testcase>
    <testcase name="cart pays" time="0.8" classname="pays">
    </testcase>
  </testsuite>
</testsuites>
