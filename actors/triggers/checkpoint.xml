<Actor extends="triggers/once" classname="trigger_checkpoint trigger_autosave">
  <Announcement message="Checkpoint"/>
  <Checkpoint/>
</Actor>
