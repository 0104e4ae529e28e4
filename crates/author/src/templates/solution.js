// {problem}: reads a count and that many numbers, and prints their sum.

/** @type {bigint[]} */
const [n, ...values] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(BigInt);

console.log(String(values.slice(0, Number(n)).reduce((sum, value) => sum + value, 0n)));
