// From which amplitude is a pendulum's period over 5% longer than the small-angle formula says?
const amplitudes = Array.from({ length: 200 }, (_, i) => (i + 1) / 2);
const ratios = await Promise.all(amplitudes.map(async (degrees) => Number(await tools.python({
  code: `from mpmath import *; print(2 / pi * ellipk(sin(radians(${degrees}) / 2) ** 2))`,
}))));
const first = ratios.findIndex((ratio) => ratio > 1.05);
({ values: ratios.length, degrees: amplitudes[first], ratio: ratios[first].toFixed(4) });
