"""An image or a vector as it was sent, and whether it suits a gallery."""

from dataclasses import dataclass

from patchface.errors import InputError, PatchfaceError
from patchface.samples import Sample, check_vector
from patchface_service.storage.tables import GalleryRow


@dataclass(frozen=True)
class Limits:
    """What one request may ask of a gallery."""

    name_length: int
    top_k: int


@dataclass(frozen=True)
class Upload:
    content: bytes | list[float]
    filename: str | None = None
    is_video: bool = False

    def label(self, index: int) -> str:
        kind = "Image" if isinstance(self.content, bytes) else "Vector"
        return self.filename or f"{kind} {index + 1}"

    def blamed(self, error: PatchfaceError, index: int) -> PatchfaceError:
        """The error, saying which of a request's uploads is at fault."""
        facts = error.facts | {"file": self.filename, "index": index}
        return type(error)(error.code, f"{self.label(index)}: {error.detail}", facts)

    def image(self, gallery: GalleryRow) -> bytes:
        if not isinstance(self.content, bytes):
            raise _wrong_input(gallery, "Send an `image`")
        return self.content

    def vector(self, gallery: GalleryRow) -> Sample:
        if isinstance(self.content, bytes):
            raise _wrong_input(gallery, "Send JSON with a `vector`")
        return check_vector(self.content, gallery.vector_length)


def _wrong_input(gallery: GalleryRow, cure: str) -> InputError:
    return InputError(
        "wrong_input",
        f"The input of the gallery {gallery.name!r} is {gallery.input}. {cure}, "
        "or use another gallery.",
    )
