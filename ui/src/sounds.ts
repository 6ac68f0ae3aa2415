// Sounds for hands-free work. They differ in rhythm as well as pitch.

const TUNES = {
  /** One short note: the tag was taken in. */
  taken: [[660, 0.09]],
  /** Rising: the tag is ready. */
  ready: [
    [784, 0.09],
    [1175, 0.18],
  ],
  /** Three low notes: look at the screen. */
  trouble: [
    [196, 0.16],
    [196, 0.16],
    [196, 0.3],
  ],
} as const;

export type Sound = keyof typeof TUNES;

let context: AudioContext | undefined;

export function play(sound: Sound): void {
  context ??= new AudioContext();
  let start = context.currentTime;
  for (const [frequency, seconds] of TUNES[sound]) {
    const note = new OscillatorNode(context, { frequency, type: sound === 'trouble' ? 'square' : 'sine' });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.01, start + seconds);
    note.connect(volume).connect(context.destination);
    note.start(start);
    note.stop(start + seconds);
    start += seconds + 0.04;
  }
}
