@tool
class_name HectonData
extends RefCounted
## Reads and writes Hecton's files: levels, species and saves.


## The path of a file that [code]hecton export --into[/code] wrote, wherever Hecton's folder has been moved to.
static func exported(file: String) -> String:
	var script: Script = HectonData
	return script.resource_path.get_base_dir().get_base_dir().path_join("Data/%s.bytes" % file)


## A section's row in a file's table, or null.
static func find_section(file: PackedByteArray, section_name: String) -> Hecton.SectionHeader:
	if file.size() < Hecton.FileHeader.SIZE:
		return null
	var end := Hecton.FileHeader.SIZE + Hecton.FileHeader.read(file).sections * Hecton.SectionHeader.SIZE
	for row in Hecton.SectionHeader.read_all(file.slice(Hecton.FileHeader.SIZE, end) if end <= file.size() else PackedByteArray()):
		if row.name == section_name:
			return row
	return null


## A section's bytes, or none.
static func section(file: PackedByteArray, section_name: String) -> PackedByteArray:
	var row := find_section(file, section_name)
	return file.slice(row.offset, row.offset + row.size) if row else PackedByteArray()


## The id of each species, by its name. It is empty for a file that another version of Hecton wrote.
static func species_ids(file: PackedByteArray) -> Dictionary:
	var ids := {}
	var row := find_section(file, "species")
	if row and row.tag == Hecton.SPECIES_TAG:
		for species in Hecton.Species.read_all(section(file, "species")):
			ids[species.name] = species.id
	return ids


## Writes beside [param path] and then renames, so that a failure leaves the last good file whole.
static func write(path: String, bytes: PackedByteArray) -> Error:
	var partial := path + ".partial"
	var file := FileAccess.open(partial, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	file.store_buffer(bytes)
	file.close()
	var error := DirAccess.rename_absolute(partial, path) if FileAccess.get_file_as_bytes(partial) == bytes else ERR_FILE_CANT_WRITE
	if error:
		DirAccess.remove_absolute(partial)
	return error
