"""Stand-ins for a lecturer's recordings, and readers for sound and subtitles."""

import av
import numpy as np

CODECS = {
    ".wav": "pcm_s24le",
    ".mp3": "libmp3lame",
    ".m4a": "aac",
    ".flac": "flac",
    ".ogg": "libopus",
    ".opus": "libopus",
    ".aiff": "pcm_s16be",
    ".webm": "libopus",
}


def syllables(seconds, hertz, rate):
    """A tone that swells and falls as speech does."""
    times = np.arange(round(seconds * rate)) / rate
    return np.sin(2 * np.pi * hertz * times) * (0.7 + 0.3 * np.cos(2 * np.pi * times * (2 + times / seconds)))


def save(path, channels, rate):
    path.parent.mkdir(parents=True, exist_ok=True)
    layout = ("mono", "stereo")[len(channels) - 1]
    frame = av.AudioFrame.from_ndarray(np.array(channels, np.float32), format="fltp", layout=layout)
    frame.sample_rate, frame.pts = rate, 0
    with av.open(str(path), "w") as file:
        stream = file.add_stream(CODECS[path.suffix.lower()], rate=rate, layout=layout)
        file.mux(stream.encode(frame) + stream.encode(None))
    return path


def record(path, seconds=1.0, hertz=440, rate=16_000, level=0.2, gains=(1,)):
    """With silence before and after."""
    samples = np.pad(level * syllables(seconds, hertz, rate), rate // 2)
    return save(path, [gain * samples for gain in gains], rate)


def pitch_of(samples, rate=48_000):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


def sound_of(path):
    """The samples, and the time at which a player sounds each."""
    with av.open(path) as movie:
        frames = list(movie.decode(audio=0))
    times = [frame.time + np.arange(frame.samples) / frame.sample_rate for frame in frames]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames]), np.concatenate(times)


def subtitles_of(path):
    with av.open(str(path)) as file:
        return [
            (float(cue.pts * cue.time_base), float((cue.pts + cue.duration) * cue.time_base), bytes(cue).decode())
            for cue in file.demux()
            if cue.size
        ]


def decibels(samples):
    return 10 * np.log10(np.mean(samples**2))
