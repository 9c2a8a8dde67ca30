// Hands the page the microphone's sound as 16-bit samples, about 40 ms at a time.
registerProcessor("microphone", class extends AudioWorkletProcessor {
  samples = [];

  process([[channel]]) {
    for (const value of channel ?? new Float32Array(128)) this.samples.push(Math.max(-1, Math.min(1, value)) * 32767);
    if (this.samples.length >= sampleRate / 25) this.port.postMessage(Int16Array.from(this.samples.splice(0)));
    return true;
  }
});
