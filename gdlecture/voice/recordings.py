"""The lecturer's own recordings. One is played only over the sentence that it says."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import av
import numpy as np

from gdcore.arrays import Array
from gdcore.errors import InputError, unknown
from gdlecture.console import notify
from gdlecture.media.sound import SOUND_RATE, read_sound
from gdlecture.rendering.checksums import checksum
from gdlecture.voice.history import UNKNOWN, History, note_shown, sound_alike
from gdlecture.voice.levelling import is_silent, trimmed_and_levelled
from gdlecture.voice.likeness import outline
from gdlecture.voice.sound_folder import by_beat, files_in, folded, misnamed
from gdplan.catalogue import SCENES, Clip, plan_clips
from gdplan.language.locales import ENGLISH
from gdplan.language.named_values import own_scenes
from gdplan.language.phrases import Phrase, plain
from gdplan.language.script import standard_texts
from gdplan.lesson.reading import Opened
from gdplan.run import Run

MOST_MINUTES = 5


def beat_id(clip: Clip, beat: str) -> str:
    return folded(f"{clip.choice.partition(':')[0]}.{beat}")


def sentences_of(clips: Sequence[Clip]) -> dict[str, Phrase]:
    """Those that are played, by beat."""
    beats = ((beat_id(clip, name), beat.sentence) for clip in clips for name, beat in clip.beats.items())
    return {name: sentence for name, sentence in beats if plain(sentence).strip()}


def remember_shown(opened: Opened, clips: Sequence[Clip]) -> None:
    """A lecturer may record from a video's captions or a deck's notes, and print no script."""
    note_shown(opened, _in_any_locale(clips))


def _in_any_locale(clips: Sequence[Clip]) -> dict[str, str]:
    """The sentences, with numbers written alike."""
    return {beat: plain(sentence, ENGLISH) for beat, sentence in sentences_of(clips).items()}


def speech_in(file: Path) -> Array:
    """Trimmed and levelled."""
    try:
        samples = read_sound(file, 60 * MOST_MINUTES)
    except OSError as error:
        raise InputError(f"Cannot read the recording {file}: {error.strerror}.") from None
    except (av.FFmpegError, ValueError):
        samples = np.zeros(0)
    if not len(samples):
        raise InputError(f"The recording {file} is damaged, or is not sound. Save it again, or remove it.")
    if len(samples) > 60 * MOST_MINUTES * SOUND_RATE:
        raise InputError(f"The recording {file} is longer than {MOST_MINUTES} minutes. It should hold one beat.")
    if is_silent(samples := np.nan_to_num(samples, posinf=0, neginf=0), SOUND_RATE):
        raise InputError(f"The recording {file} is silent. Check the microphone and record it again, or remove it.")
    return trimmed_and_levelled(samples, SOUND_RATE)


class Recordings:
    """A lesson's folder of them, if it has one, beside the sentences of these clips."""

    def __init__(self, opened: Opened, run: Run, clips: Sequence[Clip], variant: str = "") -> None:
        self._folder = opened.lesson.recordings
        files = files_in(Path(self._folder)) if self._folder else []
        self._sounds, self._history = by_beat(files), History(opened, variant)
        self.shown = {beat: plain(sentence) for beat, sentence in sentences_of(clips).items()}
        scenes = {folded(name): name for name in (*SCENES, *own_scenes(run))}
        named = {name.partition(".")[0] for name in (*self.shown, *self._sounds)} & scenes.keys()
        self._sentences = _whole_scenes(run, clips, {scenes[name] for name in named})
        planned = {name.partition(".")[0] for name in self._sentences}
        of_other_runs = {name for name in self._sounds if name.partition(".")[0] in named - planned}
        for line in misnamed(files, self._sentences, of_other_runs | standard_texts().keys()):
            notify(line)
        self._assumed: set[str] = set()
        self._says = {file: self._sentence_in(beat, file) for beat, found in self._sounds.items() for file in found}
        if self._assumed:
            notify(
                f"This computer gave no script and no lecture for {len(self._assumed)} of the recordings. "
                "They are taken to say the sentences of these settings."
            )

    def confirm(self, name: str) -> None:
        """On the lecturer's word, this beat's recording says its present sentence."""
        beat = folded(Path(name).name)
        beat = beat if beat in self._sounds else beat.rpartition(".")[0]
        if beat not in self._sounds or beat not in self._sentences:
            if not (present := self._sounds.keys() & self._sentences.keys()):
                raise InputError("There is no recording to confirm. Give their folder with --recordings.")
            raise unknown("recording", name, sorted(present))
        file = self._only_file(beat)
        self._says[file] = self._sentences[beat]
        self._history.settle(beat, self._says[file], time.time(), checksum(file), outline(speech_in(file)))

    def print_script(self) -> dict[str, tuple[str, str]]:
        """Each beat's file name and what is to be done about it. A file saved after this says the beat's sentence."""
        states = {}
        for beat in self.shown:
            self._history.note(beat, "asked", self._sentences[beat])
            if found := self._sounds.get(beat):
                state = "recorded" if self._fits(beat, found[0]) else "record again"
                states[beat] = found[0].name, state if len(found) == 1 else "more than one file"
            else:
                states[beat] = f"{beat}.wav", ""
        self._history.save(printed=True)
        return states

    def play(self) -> dict[str, Path]:
        """The files that say their beats' sentences. Tells the lecturer of the others."""
        files = {beat: self._only_file(beat) for beat in self.shown if beat in self._sounds}
        fitting = {beat: file for beat, file in files.items() if self._fits(beat, file)}
        for beat in files.keys() - fitting.keys():
            speech_in(files[beat])  # it may be silent or damaged
        for beat in files:
            self._history.note(beat, "played" if beat in fitting else "asked", self._sentences[beat])
        self._history.save()
        if not files:
            notify(
                f"{self._folder} holds no recording of these beats. `gdlecture text` gives the script and the names."
            )
        self._ask_again({beat: file for beat, file in files.items() if beat not in fitting})
        return fitting

    def _ask_again(self, files: Mapping[str, Path]) -> None:
        reasons = {
            False: "These recordings are not played, since their sentences have changed. Record them again:",
            True: "These recordings are not played, since two sentences had been given for each. Record them again:",
        }
        for in_doubt, reason in reasons.items():
            if beats := [beat for beat, file in files.items() if (self._says[file] == UNKNOWN) == in_doubt]:
                notify("\n".join([reason, *(f"  {files[beat].name}: {self.shown[beat]}" for beat in beats)]))
        if files:
            notify("If one does say its sentence, run `gdlecture text` with these settings and --confirm FILE.")

    def _fits(self, beat: str, file: Path) -> bool:
        return sound_alike(self._says[file], self._sentences[beat])

    def _only_file(self, beat: str) -> Path:
        file, *others = self._sounds[beat]
        if others:
            names = " and ".join(each.name for each in self._sounds[beat])
            raise InputError(f"{self._folder} has more than one recording of {beat}: {names}. Move all but one away.")
        return file

    def _sentence_in(self, beat: str, file: Path) -> str:
        """Settled when a file is first seen, for its content, so that no later copy or date changes it."""
        try:
            content, saved = checksum(file), min(file.stat().st_mtime, time.time())
            if not (known := self._history.known(beat, content)):
                if (sentence := self._history.read_at(beat, saved)) is None and beat not in self._sentences:
                    return UNKNOWN
                shape = outline(speech_in(file))
                known = self._history.known(beat, content, shape)
        except (OSError, InputError):  # told of when it is to be played
            return UNKNOWN
        if known:
            self._history.carry(known, content)
            return known.sentence
        if sentence is None:
            self._assumed.add(beat)
            sentence = self._sentences[beat]
        self._history.settle(beat, sentence, saved, content, shape)
        return sentence


def _whole_scenes(run: Run, clips: Sequence[Clip], scenes: set[str]) -> dict[str, str]:
    """The sentences of those that this lesson can show."""
    ready = [clip for clip in clips if clip.choice in scenes]
    for scene in sorted(scenes - {clip.choice for clip in ready}):
        with suppress(InputError):
            ready += plan_clips(replace(run, lesson=run.lesson.model_copy(update={"scene": [scene]})))
    return _in_any_locale(ready)
