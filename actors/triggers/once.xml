<Actor extends="triggers/trigger" classname="trigger_once">
  <Tripwire wait="0s"/>
  <Announcement/>
  <Removal/>
</Actor>
