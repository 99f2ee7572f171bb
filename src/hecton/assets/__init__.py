"""Finished asset packages: their model, readers and writers. Nothing here forges."""

from hecton.assets.model import RenderMesh
from hecton.assets.nodes import Collider, Joint, Light, Marker
from hecton.assets.package import Package, load_package, load_packages

__all__ = ["Collider", "Joint", "Light", "Marker", "Package", "RenderMesh", "load_package", "load_packages"]
