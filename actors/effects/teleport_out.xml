<Actor extends="effects/teleport_in">
  <AudioComponent Sound="sound/world/teleout.wav"/>
</Actor>
