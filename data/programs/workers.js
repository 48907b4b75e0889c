// Four workers count primes. The third is handed far more than its share.
'use strict';

const { Worker, isMainThread, workerData } = require('node:worker_threads');

function isPrime(n) {
  for (let divisor = 2; divisor * divisor <= n; divisor++) {
    if (n % divisor === 0) return false;
  }
  return true;
}

function countPrimes(limit) {
  let count = 0;
  for (let n = 2; n < limit; n++) count += isPrime(n) ? 1 : 0;
  return count;
}

if (isMainThread) {
  for (const limit of [200e3, 200e3, 4e6, 200e3]) new Worker(__filename, { workerData: limit });
} else {
  countPrimes(workerData);
}
