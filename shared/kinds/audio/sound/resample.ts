// A polyphase filter: a sinc under a Kaiser window.

/** With these, the filter is flat to 80% of the lower Nyquist frequency, and 80 dB down from that frequency on. */
const FILTER = { zeroCrossings: 24, cutoff: 0.9, beta: 8 };
/** Usual pairs of rates need fewer. For others, a sample's time is rounded to the nearest phase. */
const MOST_PHASES = 4096;

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

/** The modified Bessel function of order zero. */
function bessel(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; term > 1e-9 * sum; k++) {
    term *= (x / (2 * k)) ** 2;
    sum += term;
  }
  return sum;
}

export class Resampler {
  /** How many samples the filter needs on each side of those that it converts. */
  readonly reach: number;
  readonly #from: number;
  readonly #to: number;
  readonly #phases: Float32Array[];

  constructor(from: number, to: number) {
    this.#from = from;
    this.#to = to;
    const band = Math.min(1, to / from) * FILTER.cutoff;
    const reach = from === to ? 0 : Math.ceil(FILTER.zeroCrossings / band);
    const count = Math.min(to / greatestDivisor(from, to), MOST_PHASES);
    this.reach = reach;
    this.#phases = Array.from({ length: count }, (_, phase) => {
      const taps = new Float32Array(2 * reach).map((_, tap) => {
        const distance = tap - reach + 1 - phase / count;
        const angle = Math.PI * distance * band;
        return (
          (angle === 0 ? 1 : Math.sin(angle) / angle) * bessel(FILTER.beta * Math.sqrt(1 - (distance / reach) ** 2))
        );
      });
      const gain = taps.reduce((sum, tap) => sum + tap, 0);
      return taps.map((tap) => tap / gain);
    });
  }

  /** Fills `output` with the frames from `first` on. Frame 0 is at `input[reach]`. */
  convert(input: Float32Array, output: Float32Array, first: number): void {
    if (this.reach === 0) {
      output.set(input.subarray(first, first + output.length));
      return;
    }
    const phases = this.#phases;
    const step = (this.#from * phases.length) / this.#to;
    for (let frame = 0; frame < output.length; frame++) {
      const position = Math.round((first + frame) * step);
      const whole = Math.floor(position / phases.length);
      const taps = phases[position - whole * phases.length] as Float32Array;
      let even = 0;
      let odd = 0;
      for (let tap = 0, at = whole + 1; tap < taps.length; tap += 2, at += 2) {
        even += (taps[tap] as number) * (input[at] as number);
        odd += (taps[tap + 1] as number) * (input[at + 1] as number);
      }
      output[frame] = even + odd;
    }
  }
}

/** Converts one channel piece by piece, as if it came whole. */
export class RunningResampler {
  readonly #resampler: Resampler;
  /** The fewest samples in, and out, after which the phases repeat. */
  readonly #period: { input: number; output: number };
  #held: Float32Array;
  /** The next frame to give, counted from the start of the period that `#held` begins with. */
  #next = 0;

  constructor(from: number, to: number) {
    const divisor = greatestDivisor(from, to);
    this.#resampler = new Resampler(from, to);
    this.#period = { input: from / divisor, output: to / divisor };
    this.#held = new Float32Array(this.#resampler.reach);
  }

  take(samples: Float32Array): Float32Array {
    const { input, output } = this.#period;
    const held = new Float32Array(this.#held.length + samples.length);
    held.set(this.#held);
    held.set(samples, this.#held.length);
    const ready = Math.floor(((held.length - 2 * this.#resampler.reach - 1) * output) / input);
    const converted = new Float32Array(Math.max(0, ready - this.#next));
    this.#resampler.convert(held, converted, this.#next);
    const periods = Math.floor((this.#next + converted.length) / output);
    this.#next += converted.length - periods * output;
    this.#held = held.subarray(periods * input);
    return converted;
  }

  /** Gives the frames that waited for samples after them. */
  end(): Float32Array {
    return this.take(new Float32Array(this.#resampler.reach + 1));
  }
}
