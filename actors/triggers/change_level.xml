<Actor extends="triggers/once" classname="trigger_changelevel">
  <LevelExit/>
</Actor>
