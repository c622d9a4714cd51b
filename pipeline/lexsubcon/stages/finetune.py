"""Sentence pairs -> a fine-tuned encoder, as a sentence-transformers folder."""

from lexsubcon.files import written_atomically
from lexsubcon.finetuning import finetune, label_pairs, measure
from lexsubcon.models.pins import Pin, write_pins
from lexsubcon.models.sentence_encoder import load_sentence_transformer
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    pairs = job.table("pairs")
    examples = label_pairs(pairs, job.settings["labels"])
    model = load_sentence_transformer(job.toolkit.folders["sentence_encoder"], job.toolkit.device)
    before = measure(model, pairs)
    if job.settings["options"]["epochs"]:
        finetune(model, examples, **job.settings["options"])
    record = job.provenance_with(
        examples=len(examples), before=before, after=measure(model, pairs), precision=["fp32"]
    )
    base = record[job.name]["models"]["sentence_encoder"]["name"]
    pin = Pin(f"{base}, fine-tuned", record[job.name]["key"], path=".")
    (pin_file,) = job.outputs
    with written_atomically(pin_file.parent) as draft:
        try:
            model.save(str(draft), create_model_card=False)
        except Exception as error:  # tokenizers and safetensors raise no OSError for a full disk
            raise OSError(str(error)) from error
        write_pins(draft / pin_file.name, {"finetuned_encoder": pin}, provenance=record)
