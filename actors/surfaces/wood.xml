<Actor type="Surface">
  <Surface kind="wood" words="wood, plank, crate, timber" debris="effects/wood_debris">
    <steps>
      sound/player/footsteps/wood1.wav, sound/player/footsteps/wood2.wav,
      sound/player/footsteps/wood3.wav, sound/player/footsteps/wood4.wav
    </steps>
  </Surface>
</Actor>
