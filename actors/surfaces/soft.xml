<Actor type="Surface">
  <Surface kind="soft" words="grass, dirt, mud, sand, snow, moss, carpet" debris="effects/soft_debris">
    <steps>
      sound/player/footsteps/soft1.wav, sound/player/footsteps/soft2.wav,
      sound/player/footsteps/soft3.wav, sound/player/footsteps/soft4.wav
    </steps>
  </Surface>
</Actor>
