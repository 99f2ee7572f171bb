from hecton.data.container import Section, pack_container, unpack_container


def opened(raw):
    return unpack_container(raw, "hold.hsave", {"save": 1, "black box": 1})


def mutated(container, random):
    """The same file with a few bytes of one section changed, and its checksums made good."""
    sections = list(container.sections.values())
    index = random.choice([number for number, section in enumerate(sections) if len(section.data)])
    data = bytearray(sections[index].data)
    for _ in range(random.integers(1, 4)):
        data[random.integers(len(data))] = random.choice([0, 1, 48, 57, 127, 255, random.integers(256)])
    cut = random.integers(len(data)) if random.random() < 0.1 else len(data)
    sections[index] = Section(sections[index].name, bytes(data[:cut]), sections[index].tag)
    return unpack_container(pack_container(container.kind, 1, sections), container.source, {container.kind: 1})
