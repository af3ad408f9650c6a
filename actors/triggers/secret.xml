<Actor extends="triggers/once" classname="trigger_secret">
  <Announcement message="You found a secret" sound="sound/items/holdable.wav"/>
  <Secret/>
</Actor>
