"""Faceprints: vectors that lie close together for one person. They are never stored."""

from demeanor.core.arrays import Array, unit
from demeanor.face.crop import Square, grey, levelled
from demeanor.face.expression import portrait
from demeanor.models.runtime import Network

SIZE = 70


class IdentityModel:
    def __init__(self, network: Network) -> None:
        self._network = network

    def __call__(self, pixels: Array, square: Square) -> Array:
        return self.of_crop(grey(portrait(square).cut(pixels, SIZE)))

    def of_crop(self, crop: Array) -> Array:
        return unit(self._network(levelled(crop))["faceprint"])
