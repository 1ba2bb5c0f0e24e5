"""usage: whisper.py MODEL_FOLDER RECORDING. Prints what is said in the recording."""
import sys

import soundfile
from scipy.signal import resample_poly
from transformers import WhisperForConditionalGeneration, WhisperProcessor

RATE = 16_000
folder, recording = sys.argv[1:]
samples, rate = soundfile.read(recording)
processor = WhisperProcessor.from_pretrained(folder)
features = processor(resample_poly(samples, RATE, rate), sampling_rate=RATE, return_tensors="pt").input_features
tokens = WhisperForConditionalGeneration.from_pretrained(folder).generate(features, language="en")
print(processor.batch_decode(tokens, skip_special_tokens=True)[0])
