from dataclasses import replace

import typer

from hecton.cli import dives, options, output, projects


def command(
    scenario: dives.Scenario = None,
    quality: options.Quality = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
    into: projects.Into = None,
    dry_run: projects.DryRun = False,
    verify: projects.Verify = False,
) -> None:
    """Write a scenario's whole scene into a Unity or Godot project, or as one glTF file.

    Example: hecton scene reef --into MyGame
    """
    with output.progress() as progress:
        from hecton.api.scene import scene

        verified = projects.verifier(verify, into, progress)
        result = scene(scenario, out, into=into, dry_run=dry_run, quality=quality, jobs=jobs, progress=progress)
        result = replace(result, project=verified(result.project))
    if as_json:
        output.print_json({"scene": result.scene} | projects.describe_update(result.project))
    else:
        projects.print_update(result.project)
        print(f"Scene: {result.scene}")
    if projects.failed(result.project):
        raise typer.Exit(output.FAILED)
