import { RunningResampler } from '../resample.ts';
import type { Block } from './block.ts';

export interface Shape {
  sampleRate: number;
  channels: number;
}

/** Gives all blocks one rate and one number of channels: those of `given`, or else of the first block. */
export async function* inOneShape(blocks: AsyncIterable<Block>, given?: Shape): AsyncGenerator<Block> {
  let shape = given;
  let rate: number | undefined;
  let resamplers: RunningResampler[] = [];
  function* rest(): Generator<Block> {
    if (shape && resamplers[0])
      yield { sampleRate: shape.sampleRate, channelData: resamplers.map((each) => each.end()) };
  }
  for await (const block of blocks) {
    shape ??= { sampleRate: block.sampleRate, channels: block.channelData.length };
    const { sampleRate, channels } = shape;
    if (block.sampleRate !== rate) {
      yield* rest();
      rate = block.sampleRate;
      const length = rate === sampleRate ? 0 : channels;
      resamplers = Array.from({ length }, () => new RunningResampler(block.sampleRate, sampleRate));
    }
    const channelData = Array.from({ length: channels }, (_, at) => {
      const samples = block.channelData[at % block.channelData.length] as Float32Array;
      return resamplers[at]?.take(samples) ?? samples;
    });
    yield { sampleRate, channelData };
  }
  yield* rest();
}
