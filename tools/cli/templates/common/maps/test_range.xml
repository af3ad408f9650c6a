<!-- A floor and a wall, for the tests. To walk about in it: brushfire play test_range -->
<World name="Test range">
  <Actor name="floor">
    <TransformComponent Position="0 0 -8"/>
    <PhysicsComponent Shape="Box" RigidBodyTransform.Scale="2048 2048 16"/>
    <BoxRenderComponent Size="2048 2048 16" Color="#606870"/>
  </Actor>
  <Actor name="wall">
    <TransformComponent Position="520 0 128"/>
    <PhysicsComponent Shape="Box" RigidBodyTransform.Scale="16 2048 256"/>
    <BoxRenderComponent Size="16 2048 256" Color="#908070"/>
  </Actor>
  <Actor resource="base:targets/spawn_point">
    <TransformComponent Position="0 0 24"/>
  </Actor>
</World>
